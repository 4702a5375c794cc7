"""Opens what a session runs on: a source of EEG, a clock and a presenter."""

import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from rich.console import Console

from bcityper.acquisition.discovery import SEARCH_S, Found, find_headset, list_streams, no_headset_message
from bcityper.acquisition.inlet import LslSource
from bcityper.acquisition.lsl import LslClock, load_lsl
from bcityper.acquisition.markers import MarkerOutlet
from bcityper.acquisition.source import Source
from bcityper.clock import AcceleratedClock, Clock
from bcityper.errors import BcityperError
from bcityper.presenter.headless import HeadlessPresenter
from bcityper.presenter.refresh import ScreenSetup
from bcityper.presenter.scene import Key, Presenter
from bcityper.presenter.screen import has_screen, load_psychopy
from bcityper.presenter.terminal import TerminalView
from bcityper.session.controller import Flash
from bcityper.session.feed import Feed
from bcityper.session.offsets import stored_offset
from bcityper.session.options import SYNTHETIC, RigOptions
from bcityper.session.preferences import Preferences
from bcityper.session.store import User

if TYPE_CHECKING:
    from bcityper.acquisition.synthetic import SyntheticHeadset

STAND_IN_AUC = 0.9
LISTENER_WAIT_S = 2.0


class Monitor(Protocol):
    """Someone who follows a session from elsewhere, such as the operator's page. Neither call may block."""

    def update(self, **facts: Any) -> None: ...

    def keys(self) -> list[Key]: ...


class NoMonitor:
    def update(self, **facts: Any) -> None:
        """Nobody is following."""

    def keys(self) -> list[Key]:
        return []


@dataclass
class Rig:
    """It can serve several sessions in turn."""

    user: User
    preferences: Preferences
    clock: Clock
    presenter: Presenter
    source: Source | None  # None when a recording's scores stand in for EEG
    rng: np.random.Generator
    say: Callable[[str], None]
    monitor: Monitor
    feed: Feed
    screen: ScreenSetup | None  # None when headless
    typist: SyntheticHeadset | None
    markers: MarkerOutlet | None

    @property
    def simulated(self) -> bool:
        return self.source is None or self.source.layout.simulated

    def new_seed(self) -> int:
        return int(self.rng.integers(2**32))

    def display_offset_s(self) -> float:
        """The photodiode's measure of this set-up, or 0. A change since it was taken is pointed out."""
        if self.source is None:
            return 0.0
        offset_s, notice = stored_offset(self.user.data_dir, self.source.layout, self.screen)
        if notice:
            self.say(notice)
        return offset_s

    def announce_prompt(self, wanted: str) -> None:
        if self.markers:
            self.markers.prompt(wanted, self.clock.now())

    def announce_flash(self, flash: Flash, is_target: bool) -> None:
        """Let whoever watches the screen see a flash. Only samples come back from them."""
        if self.typist:
            self.typist.respond(flash.onset_s, is_target)
        if self.markers:
            self.markers.publish(asdict(flash.stimulus), flash.onset_s)


@contextmanager
def open_rig(
    options: RigOptions,
    console: Console,
    monitor: Monitor | None = None,
    with_eeg: bool = True,
    usual_auc: Callable[[User], float] = lambda user: STAND_IN_AUC,
) -> Iterator[Rig]:
    """Call it on the main thread. Notices, and the headless presenter, write to `console`.

    `usual_auc` gives the synthetic typist's strength where `options` do not.
    """

    def say(message: str) -> None:
        console.print(message, soft_wrap=True, markup=False, highlight=False)

    user = User(options.data_dir, options.user)
    preferences = Preferences.of(user)
    rng = np.random.default_rng(secrets.randbits(64) if options.seed is None else options.seed)
    load_lsl(options.network)
    found = _find_headset(options, say) if with_eeg else None
    simulated = found is None or found.layout.simulated
    clock = AcceleratedClock() if options.accelerated else LslClock()
    feed = Feed()
    with ExitStack() as stack:
        markers = stack.enter_context(closing(MarkerOutlet())) if options.publish_markers else None
        typist, source = None, None
        if found:
            source = stack.enter_context(closing(LslSource(found, clock, feed)))
        elif with_eeg:
            auc = options.auc or usual_auc(user)
            typist, source = stack.enter_context(_open_stand_in(options, auc, clock, feed, rng))
        presenter, screen = _open_presenter(options, preferences, clock, simulated, console, stack)
        if markers:
            markers.wait_for_listener(LISTENER_WAIT_S)
        monitor = monitor or NoMonitor()
        yield Rig(
            user, preferences, clock, presenter, source, rng, say, monitor, feed, screen, typist, markers
        )


def _find_headset(options: RigOptions, say: Callable[[str], None]) -> Found | None:
    """The stream to use, or None for the synthetic headset."""
    name = options.source
    if options.recording:
        raise BcityperError(f"Only typing takes a recording. To play one over LSL: bcityper stream {name}")
    may_stand_in = name is None and options.user is None
    wants_simulation = options.accelerated or options.auc is not None or bool(options.faults)
    if (name or "").lower() == SYNTHETIC or (may_stand_in and wants_simulation):
        return None
    if wants_simulation:
        raise BcityperError("--accelerated, --auc and --fault are for simulations. Add --source synthetic.")

    with ThreadPoolExecutor(1) as pool:  # the search mostly waits, so the slow imports go on meanwhile
        search = pool.submit(find_headset, name, options.headset)
        import_module("scipy.signal")
        if has_screen() and not options.headless:
            load_psychopy()
        found = search.result()
    if found is None and may_stand_in:
        say("No headset was found, so the synthetic one stands in. All that follows is SIMULATED.")
        say("If a headset is connected, `bcityper devices` says why it was not used.")
        return None
    if found is None and options.wait_s > SEARCH_S:
        say(f"Waiting {options.wait_s:g} s for the headset. To go on without one, use --source synthetic.")
        found = find_headset(name, options.headset, options.wait_s - SEARCH_S)
    if found is None:
        raise BcityperError(no_headset_message(options.network, list_streams(options.headset), name))
    return found


def _open_stand_in(
    options: RigOptions, auc: float, clock: Clock, feed: Feed, rng: np.random.Generator
) -> Any:
    from bcityper.acquisition.synthetic import open_synthetic

    return open_synthetic(
        clock,
        feed,
        auc=auc,
        layout=options.layout,
        seed=int(rng.integers(2**32)),
        faults=options.faults or (),
    )


def _open_presenter(
    options: RigOptions,
    preferences: Preferences,
    clock: Clock,
    simulated: bool,
    console: Console,
    stack: ExitStack,
) -> tuple[Presenter, ScreenSetup | None]:
    headless = options.headless or options.accelerated
    if not headless and simulated and not has_screen():
        console.print("There is no screen, so this runs in the terminal.")
        headless = True
    if headless:
        return HeadlessPresenter(clock, stack.enter_context(closing(TerminalView(console, simulated)))), None

    from bcityper.presenter.window import WindowPresenter

    appearance = preferences.appearance.changed(fullscreen=False if options.windowed else None)
    window = stack.enter_context(closing(WindowPresenter(clock, appearance, simulated)))
    return window, window.setup
