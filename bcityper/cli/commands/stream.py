from contextlib import closing, suppress
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import FileHeadset, Nontargets, Stream, Targets
from bcityper.errors import BcityperError

if TYPE_CHECKING:
    from bcityper.acquisition.player import Player
    from bcityper.acquisition.synthetic import SyntheticHeadset
    from bcityper.clock import Clock

POLL_S = 0.2


def stream(
    context: Context,
    recording: Annotated[
        Path | None, typer.Argument(help="Play this in place of the synthetic headset.")
    ] = None,
    auc: Annotated[float, typer.Option(help="The synthetic typist's strength: 0.5 (no P300) to 1.")] = 0.9,
    layout: Annotated[str, typer.Option(help="The synthetic headset's channels: paper or dsi-24.")] = "paper",
    phrase: Annotated[str, typer.Option(help="What the synthetic typist wants when not prompted.")] = "",
    seed: Annotated[int | None, typer.Option(help="Of the synthetic EEG. New each time by default.")] = None,
    fault: Annotated[
        list[str] | None, typer.Option(help="Such as dropout@10+2 or flat:Cz@30. May be repeated.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after so long.")] = None,
    name: Annotated[str | None, typer.Option(help="The stream's name.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Hold a recording until a program listens.")] = False,
    network: Annotated[bool, typer.Option("--network", help="Let other computers find it.")] = False,
    target: Targets = None,
    nontarget: Nontargets = None,
    stream: Stream = None,
    headset: FileHeadset = None,
) -> Result:
    """Serve the synthetic headset, or a recording with its markers, over LSL."""
    import secrets

    import bcityper
    from bcityper.acquisition.lsl import LslClock, load_lsl
    from bcityper.acquisition.player import Player
    from bcityper.acquisition.synthetic import SyntheticHeadset
    from bcityper.language.symbols import TALK_SYMBOLS, normalise_phrase

    if recording and (fault or phrase):
        raise BcityperError(
            "--fault and --phrase are for the synthetic headset. Leave out the file, or them."
        )
    load_lsl(network)
    clock = LslClock()
    seconds = inf if seconds is None else seconds
    if recording:
        read = bcityper.read_recording(
            recording, target=target, nontarget=nontarget, stream=stream, headset=headset
        )
        with closing(Player(read, clock, name or "bcityper-player")) as player:
            context.say(f"Playing {recording} as '{player.sender.name}'. Ctrl-C stops it.")
            _play(player, clock, seconds, wait)
        sender, flashes = player.sender, player.sent_flashes
    else:
        phrase = phrase and normalise_phrase(phrase, TALK_SYMBOLS)
        seed = secrets.randbits(32) if seed is None else seed
        synthetic = SyntheticHeadset(clock, auc, layout, seed, fault or [], name or "bcityper-synthetic")
        with closing(synthetic):
            context.say(
                f"Sending simulated EEG as '{synthetic.sender.name}' (seed {seed}). Ctrl-C stops it.\n"
                "Its typist sees the flashes of a session that runs with --publish-markers."
            )
            sender, flashes = synthetic.sender, _watch_flashes(synthetic, clock, seconds, phrase)
    data = {"stream": sender.name, "samples": sender.sent_samples, "flashes": flashes}
    return Result(data, f"Sent {sender.sent_samples:,} samples, with {flashes:,} flashes.")


def _play(player: Player, clock: Clock, seconds: float, wait: bool) -> None:
    with suppress(KeyboardInterrupt):
        while wait and not player.sender.has_listener():
            clock.wait_until(clock.now() + POLL_S)
        player.start()
        clock.wait_until(min(player.end_s, clock.now() + seconds))


def _watch_flashes(headset: SyntheticHeadset, clock: Clock, seconds: float, phrase: str) -> int:
    from bcityper.acquisition.markers import MarkerWatcher
    from bcityper.decision.stimulus import Stimulus

    flashes = 0
    watcher = MarkerWatcher()
    end_s = clock.now() + seconds
    with suppress(KeyboardInterrupt):
        while clock.now() < end_s:
            marker, onset_s = watcher.next_marker(POLL_S) or (None, 0.0)
            if marker and marker.stimulus:
                headset.respond(onset_s, Stimulus(**marker.stimulus).is_wanted(marker.prompt or phrase))
                flashes += 1
    return flashes
