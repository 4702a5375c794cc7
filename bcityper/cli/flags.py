"""Flags that several commands have. Of the two functions, only the signatures are used."""

from pathlib import Path
from typing import Annotated

from typer import Option

from bcityper.session.options import RigOptions

UserName = Annotated[str | None, Option("--user", help="The typist. Without it, the guest's folder is used.")]
ProtocolName = Annotated[str | None, Option("--protocol", help="A built-in typing protocol, or a YAML file.")]
Rule = Annotated[str | None, Option(help="The stopping rule: its name, or M1 to M5, MP or M1-bar.")]
Threshold = Annotated[float | None, Option(help="The stopping rule's threshold, from 0.5 up to 1.")]
LanguageName = Annotated[str | None, Option(help="default, uniform, llm, or the path of your own.")]
LlmFolder = Annotated[Path | None, Option("--llm", help="A folder with a causal language model to mix in.")]
Download = Annotated[bool, Option("--download", help="Let --language-model llm fetch its model (270 MB).")]
Seconds = Annotated[float | None, Option(min=1, help="End after this long.")]
ModelPath = Annotated[Path | None, Option("--model", help="A model file, or a session that holds one.")]
Targets = Annotated[list[str] | None, Option(help="An event that is a target flash.")]
Nontargets = Annotated[list[str] | None, Option(help="An event that is a non-target flash.")]
Stream = Annotated[str | None, Option(help="The EEG stream, if an XDF file has several.")]
FileHeadset = Annotated[str | None, Option(help="A headset profile that names a file's channels.")]


def shared_flags(
    *,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object on stdout.")] = False,
    data_dir: Annotated[
        Path | None, Option(envvar="BCITYPER_DATA_DIR", help="Where users' sessions are kept.")
    ] = None,
    debug: Annotated[bool, Option("--debug", help="Show a traceback on errors.")] = False,
) -> None:
    """Every command gets these."""


def rig_flags(
    *,
    user: UserName = None,
    source: Annotated[
        str | None, Option(help="An LSL stream's name, 'synthetic', or (for copy) a recording.")
    ] = None,
    headless: Annotated[bool, Option("--headless", help="Use the terminal, with no window.")] = False,
    windowed: Annotated[bool, Option("--windowed", help="Use a window, not the full screen.")] = False,
    headset: Annotated[str | None, Option(help="A headset profile or YAML file, if not recognised.")] = None,
    network: Annotated[bool, Option("--network", help="Look for the headset on other computers.")] = False,
    wait_s: Annotated[float, Option("--wait", min=0, help="Seconds to wait for it.")] = RigOptions.wait_s,
    publish_markers: Annotated[
        bool, Option("--publish-markers", help="Send flashes and text over LSL, for anyone to read.")
    ] = False,
    report: Annotated[bool, Option(help="Write an HTML report after each session.")] = True,
    seed: Annotated[int | None, Option(min=0, help="Fixes the random choices.")] = None,
    accelerated: Annotated[
        bool, Option("--accelerated", help="Run a headless simulation as fast as possible.")
    ] = False,
    auc: Annotated[
        float | None, Option(min=0.5, max=0.999, help="The synthetic typist's strength; 0.5 is no response.")
    ] = None,
    layout: Annotated[str, Option(help="The synthetic headset: paper or dsi-24.")] = RigOptions.layout,
    faults: Annotated[
        list[str] | None, Option("--fault", help="A fault of the synthetic headset, such as dropout@10+2.")
    ] = None,
) -> None:
    """A command with a parameter `options: RigOptions` gets these in its place."""
