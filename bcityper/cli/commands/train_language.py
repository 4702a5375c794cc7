from pathlib import Path
from typing import Annotated

import typer

from bcityper.cli.context import Context, Result
from bcityper.errors import BcityperError


def train_language(
    context: Context,
    texts: Annotated[list[Path], typer.Argument(help="UTF-8 text files, with a message on each line.")],
    output: Annotated[Path, typer.Option(help="The model file to make.")] = Path("language.safetensors"),
    symbols: Annotated[
        str | None, typer.Option(help="The alphabet; the space is added. Default: the text's own letters.")
    ] = None,
) -> Result:
    """Make a language model from your own text, in your own alphabet."""
    import yaml

    from bcityper.files import write_private
    from bcityper.language.phrases import read_text
    from bcityper.language.training import MAX_TEXT_BYTES, train_language_model

    if output.exists():
        raise BcityperError(f"{output} exists already. Name a new file with --output.")
    if sum(path.stat().st_size for path in texts if path.is_file()) > MAX_TEXT_BYTES:
        raise BcityperError(f"The text is over {MAX_TEXT_BYTES // 10**6} MB in all. Give a part of it.")
    text = "\n".join(read_text(path, MAX_TEXT_BYTES) for path in texts)
    with context.progress("Counting") as progress:
        trained = train_language_model(text, symbols, progress)
    write_private(output, trained.content)

    bits = trained.bits_per_character
    score = f" It needs {bits:.2f} bits a character on lines that it has not seen." if bits else ""
    protocol = {"extends": "copy", "symbols": trained.symbols, "language_model": str(output.absolute())}
    data = {"path": output, "symbols": trained.symbols, "characters": trained.characters}
    return Result(
        data | {"bits_per_character": bits},
        f"Made {output} from {trained.characters:,} characters.{score}\n"
        "To type with it, save these lines as a YAML file, and give that to --protocol:\n\n"
        + yaml.safe_dump(protocol, allow_unicode=True, sort_keys=False, width=1000).rstrip(),
    )
