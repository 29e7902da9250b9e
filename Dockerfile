# Grades where student code cannot be confined, as on macOS and Windows. There, `attention-grader
# grade` prints the command that builds and runs this image.
FROM python:3.13-slim
ENV LANG=C.UTF-8 ATTENTION_GRADER_CACHE=/opt/grader/cache PATH=/opt/grader/env/bin:$PATH

# The defaults suit a checkout. An installed package is the context itself, and holds the lock.
ARG LOCK=requirements/run.txt
COPY $LOCK /opt/grader/lock.txt
RUN python3 -m venv /opt/grader/env \
    && /opt/grader/env/bin/python -m pip install --quiet --disable-pip-version-check \
        --no-cache-dir --no-deps --only-binary :all: --require-hashes -r /opt/grader/lock.txt

ARG PACKAGE=autograder/attention_grader
COPY $PACKAGE /opt/grader/source/attention_grader
# A zip of release 1.0.0 is graded with this template's code.
ARG TEMPLATE=solutions
COPY $TEMPLATE /opt/grader/source/attention_grader/course/solutions
RUN chmod -R a+rX /opt/grader/source \
    && python -m compileall -q /opt/grader/source \
    && echo /opt/grader/source > "$(python -c 'import site; print(site.getsitepackages()[0])')/grader.pth"

# -I keeps the working folder, which may hold a student's `numpy.py`, off the import path.
ENTRYPOINT ["python", "-I", "-c", "import sys, attention_grader.cli as cli; sys.exit(cli.main())"]
