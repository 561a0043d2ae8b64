"""What the `clusterlesson` command does: student copies, JupyterLab, the site, and check-ups.

Nothing is imported here, so that the command starts quickly and `doctor` runs on a broken install.
"""
