from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import FileHeadset, Nontargets, Stream, Targets
from bcityper.cli.outcomes import banner, model_facts
from bcityper.errors import BcityperError


def train(
    context: Context,
    recordings: Annotated[list[Path], Argument(help="Sessions or other programs' files, the newest last.")],
    classifier: Annotated[str | None, Option(help="Train this in place of the protocol's.")] = None,
    protocol: Annotated[str, Option(help="The calibration protocol that says how to train.")] = "standard",
    compare: Annotated[bool, Option("--compare", help="Also show how every classifier does.")] = False,
    user: Annotated[
        str | None, Option(help="Who will type with the model. By default: whose session it is.")
    ] = None,
    output: Annotated[
        Path | None, Option(help="Write the model here. Only a named --user gets it too.")
    ] = None,
    target: Targets = None,
    nontarget: Nontargets = None,
    stream: Stream = None,
    headset: FileHeadset = None,
) -> Result:
    """Train a model from sessions, or from other programs' recordings."""
    from bcityper.evidence import training
    from bcityper.evidence.classifiers import CLASSIFIERS
    from bcityper.session.calibration_plan import load_calibration
    from bcityper.session.reading import read_labelled
    from bcityper.session.store import User
    from bcityper.session.stored import StoredSession, is_session

    if output and output.exists():
        raise BcityperError(f"{output} exists already. Give --output a new name.")
    calibration = load_calibration(protocol)
    name = CLASSIFIERS.canonical(classifier or calibration.classifier)
    own = StoredSession(recordings[-1]).header.user if is_session(recordings[-1]) else None
    owner = User(context.data_dir, user or own)
    with context.progress("Training") as progress:
        choices = {"target": target, "nontarget": nontarget, "stream": stream, "headset": headset}
        read = [read_labelled(path, **choices) for path in recordings]
        names = None if compare else [name]
        models = training.compare(read, names, preprocessing=calibration.preprocessing, progress=progress)

    model, path = models[name], output
    lines = [f"{each:<16} AUC {models[each].auc:.3f}" for each in models] if compare else []
    lines.append(f"{banner(model.simulated)}{model.verdict()}")
    if output:
        model.save(output)
        lines.append(f"Model: {output}")
    if model.usable and (user or not output):
        kept = owner.add_model(model)
        path = output or kept
        lines.append(f"{owner.name} now types with this model: {kept}")
    data = model_facts(model) | {"model": path, "aucs": {each: models[each].auc for each in models}}
    return Result(data, "\n".join(lines))
