"""A session's own process: it reads a Job on stdin, runs it, and reports through the link."""

import sys

from bcityper.console.job import Job
from bcityper.console.link import Link, Reporter
from bcityper.console.status import Ending
from bcityper.console.wording import explain


def main() -> None:
    job = Job.model_validate_json(sys.stdin.buffer.read())
    reporter = Reporter(
        Link(job.options.data_dir), user=job.options.user, task=job.task, simulated=job.simulated
    )
    with reporter.reporting():
        try:
            from bcityper.console.tasks import run  # slow, so the console is told of this process first

            reporter.ending = run(job, reporter)
        except Exception as error:
            reporter.ending = Ending(
                went_well=False, headline="That did not work.", details=[explain(error)], unexpected=True
            )
        reporter.ending.details += reporter.status().notices


if __name__ == "__main__":
    main()
