"""Running one job: checking that all sides give the same answer, then timing them in turns."""
import hashlib
import math
import statistics
import time
from dataclasses import dataclass, field

from harness import SCRATCH, prepared_text
from inputs import Input
from programs import Failure

# Short jobs are the noisy ones, and get more runs in the same time.
SECONDS_PER_JOB, FEWEST_RUNS, MOST_RUNS = 1.5, 3, 15
SLOW_SECONDS = 3
# Peers differ on a few addresses, such as those of assembly code.
COUNT_TOLERANCE = 0.02
OURS = "objlens"


@dataclass
class Job:
    input: Input
    title: str
    ours: object
    peers: dict
    # A shell command that reduces the output to a count or a checksum. With none, only the exit status is checked.
    summary: str | None = None
    # Runs once before the rest, untimed.
    setup: object = None


@dataclass
class Result:
    job: Job
    samples: dict = field(default_factory=dict)
    failures: dict = field(default_factory=dict)
    disagreements: dict = field(default_factory=dict)

    def seconds(self, name):
        return statistics.median(sample.seconds for sample in self.samples[name])

    def peers(self):
        """Returns the names of those that did the job, fastest first."""
        return sorted((name for name in self.samples if name != OURS), key=self.seconds)

    def ratio(self):
        return self.seconds(self.peers()[0]) / self.seconds(OURS) if OURS in self.samples and self.peers() else None

    def is_sound(self):
        return OURS in self.samples and bool(self.peers() or not self.job.peers)


def peer_answer(job, peer):
    """Peers and inputs seldom change, so an answer is kept; otherwise each slow peer would have to run twice."""
    key = repr([peer.command, peer.stdin, peer.summary or job.summary, job.input.path.stat().st_mtime])
    name = hashlib.sha1(key.replace(str(SCRATCH), "").encode()).hexdigest()
    return prepared_text(f"answers/{name}", lambda: peer.answer(job.summary)).read_text()


def learn_answers(job):
    for peer in job.peers.values() if job.summary else []:
        try:
            peer_answer(job, peer)
        except Failure:
            pass  # The race tries again, and reports it.


def agree(ours, theirs):
    if ours.isdigit() and theirs.isdigit():
        return int(ours) > 0 and math.isclose(int(ours), int(theirs), rel_tol=COUNT_TOLERANCE)
    return ours == theirs != ""


def warm_page_cache(paths):
    buffer = bytearray(1 << 20)
    for path in paths:
        with open(path, "rb", buffering=0) as file:
            while file.readinto(buffer):
                pass


def entrants(job, result):
    """Returns the sides to time: ours, and the peers that give its answer."""
    try:
        if job.setup:
            job.setup.sample()
        answer = job.summary and job.ours.answer(job.summary)
    except Failure as failure:
        result.failures[OURS] = str(failure)
        return {}
    sides = {OURS: job.ours}
    for name, peer in job.peers.items():
        try:
            if not job.summary or agree(answer, theirs := peer_answer(job, peer)):
                sides[name] = peer
            else:
                result.disagreements[name] = f"{theirs or 'nothing'} for {answer or 'nothing'}"
        except Failure as failure:
            result.failures[name] = str(failure)
    return sides


def needs_more_runs(name, result):
    """Noise cannot make a winner of a peer that is far behind, and moves a long run little."""
    if name == OURS:
        return True
    seconds = result.seconds(name)
    return seconds < SLOW_SECONDS and seconds < 2 * result.seconds(result.peers()[0])


def race(job, most_runs=None):
    result = Result(job)
    warm_page_cache(job.input.paths)
    sides = entrants(job, result)
    for run in range(1, (most_runs or MOST_RUNS) + 1):
        for name, side in sides.items():
            try:
                result.samples.setdefault(name, []).append(side.sample())
            except Failure as failure:
                result.failures[name] = str(failure)
                del result.samples[name]
        sides = {name: side for name, side in sides.items()
                 if name in result.samples and side.repeats and needs_more_runs(name, result)}
        if run == 1:
            deadline = time.monotonic() + SECONDS_PER_JOB
        if run >= FEWEST_RUNS and time.monotonic() > deadline:
            break
    return result
