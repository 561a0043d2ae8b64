"""A Jupyter kernel that is this Python, whatever `python3` has been registered to mean."""

from typing import Any

from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from traitlets import Unicode

KERNEL_NAME = "python3"


class ThisPythonSpecs(KernelSpecManager):
    """The installed kernels, with `python3` pointed at the running interpreter."""

    # A startup file may load this too, but IPython does not find that in a `--user` install.
    extension = Unicode(help="An IPython extension for that kernel to load").tag(config=True)

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name.lower() == KERNEL_NAME:
            extra = [f"--ext={self.extension}"] if self.extension else []
            settings = get_kernel_dict(extra_arguments=extra)
            return KernelSpec(resource_dir=RESOURCES, **settings)
        return super().get_kernel_spec(kernel_name)


class ThisPythonManager(AsyncKernelManager):
    """Starts kernels from `ThisPythonSpecs`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=ThisPythonSpecs(), **options)
