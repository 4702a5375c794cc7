"""The flags of the typing commands, and what they open."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bcityper.cli.context import Context
from bcityper.cli.flags import Download, LanguageName, LlmFolder, ModelPath, ProtocolName, Rule, Threshold
from bcityper.session.options import RigOptions

if TYPE_CHECKING:
    from bcityper.decision.protocol import TypingProtocol
    from bcityper.session.typing_setup import TypingSetup


@dataclass(frozen=True, kw_only=True)
class TypingFlags:
    protocol: ProtocolName = None
    rule: Rule = None
    threshold: Threshold = None
    language_model: LanguageName = None
    llm: LlmFolder = None
    download: Download = False
    model: ModelPath = None

    def protocol_for(self, options: RigOptions, default: str) -> TypingProtocol:
        from bcityper.session.preferences import Preferences
        from bcityper.session.store import User

        language = "llm" if self.llm else self.language_model
        if language and Path(language).is_file():
            language = str(Path(language).resolve())  # so that a replay finds it from any folder
        return Preferences.of(User(options.data_dir, options.user)).typing_protocol(
            self.protocol or default,
            stopping={"rule": self.rule, "threshold": self.threshold},
            language_model=language,
        )

    @contextmanager
    def open(self, context: Context, options: RigOptions, protocol: TypingProtocol) -> Iterator[TypingSetup]:
        from bcityper.session.typing_setup import open_typing

        with ExitStack() as stack:
            advisor = None
            if protocol.language_model.lower() == "llm":
                from bcityper.language.advisor import Advisor

                chosen = Advisor(self.llm) if self.llm else Advisor(download=self.download)
                advisor = stack.enter_context(closing(chosen))
            yield stack.enter_context(
                open_typing(options, protocol, context.stderr, model_path=self.model, advisor=advisor)
            )
        if advisor and advisor.problem:  # the warning on the screen has gone with the window
            context.say(f"Warning: {advisor.problem}")
