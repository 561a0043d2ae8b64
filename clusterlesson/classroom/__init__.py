"""The machinery of teaching: checks, students' copies, grading and the site.

It knows nothing of clustering, and imports nothing else of the package. All that it knows of a
course comes in through a `course.Course`. Its names serve the course and the project's scripts,
and are not public.
"""
