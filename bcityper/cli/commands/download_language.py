from typing import Annotated

import typer

from bcityper.cli.context import Context, Result


def download_language(
    context: Context,
    model: Annotated[
        str | None, typer.Argument(help="A name on the Hugging Face hub. Default: SmolLM2-135M, 270 MB.")
    ] = None,
) -> Result:
    """Download the large language model of the llm extra, and check that it runs."""
    from bcityper.language.advisor import DEFAULT_LARGE_MODEL, Advisor

    model = model or DEFAULT_LARGE_MODEL
    with Advisor(model, download=True) as advisor:
        context.say(f"Trying {model}…")
        words = [guess.strip() for guess in advisor.advice("i am very ").guesses][:3]
    return Result(
        {"model": model, "guesses": words},
        f"{model} is ready. After 'I am very' it expects: {', '.join(words)}.",
    )
