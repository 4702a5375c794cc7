"""The best-arm paper's methods as query policies: top-two sampling of letters, and of whole words."""

import heapq
from dataclasses import replace

import numpy as np

from bcityper.decision.best_arm import ChernoffRule, MixturePosterior, reward_from, top_two
from bcityper.decision.inquiry import Inquiry
from bcityper.decision.posterior import Posterior
from bcityper.decision.query import QueryPolicy, single_steps
from bcityper.decision.stimulus import Selection, Stimulus, without_last_word

WORDS_OFFERED = 10  # the Chernoff rule needs several flashes of every one
NOT_OFFERED = 0.02  # when all the arms together are this unlikely, the word is spelt
SEARCH_STEPS = 200


class TopTwo(QueryPolicy):
    """Top-two Thompson sampling among the symbols that may be flashed now."""

    def next_flash(self, posterior: Posterior, inquiry: Inquiry) -> Stimulus | None:
        stimuli, probabilities = single_steps(posterior, inquiry.text)
        allowed = inquiry.allows(stimuli)
        if not allowed.any() or (inquiry.ratios and probabilities.max() > self.protocol.stopping.threshold):
            return None
        return stimuli[top_two(probabilities, self.rng, allowed)]


class WordBandit(TopTwo):
    """Top-two sampling until the Chernoff rule stops. Its risk, for a message, is 1 − the threshold."""

    _offered_for: tuple[str, list[str]] | None = None
    _arms: list[Stimulus]  # empty while spelling
    _belief: MixturePosterior
    _rewarded = 0  # flashes of this inquiry

    def prepare(self, posterior: Posterior, inquiry: Inquiry) -> None:
        text, self._rewarded = inquiry.text, 0
        if self._offered_for != (text, posterior.commands):
            self._offered_for = text, posterior.commands
            self._arms = self._offer(posterior, text) if text[-1:] in ("", " ") else []
            chances = np.clip(posterior.chances(self._arms), 1e-6, 1 - 1e-6)
            self._belief = MixturePosterior.start(chances, inquiry.d_prime)
        if posterior.chances(self._arms).sum() < NOT_OFFERED:
            self._arms = []

    def next_flash(self, posterior: Posterior, inquiry: Inquiry) -> Stimulus | None:
        if not self._arms:
            return super().next_flash(posterior, inquiry)
        allowed = inquiry.allows(self._arms)
        if self._has_winner(inquiry) or not allowed.any():
            return None
        return self._arms[self._belief.top_two(self.rng, allowed)]

    def select(self, posterior: Posterior, inquiry: Inquiry, proposal: Selection | None) -> Selection | None:
        text = inquiry.text
        if not self._arms:
            word_end = proposal.text_after.find(" ", len(text)) + 1 if proposal else 0
            return (
                replace(proposal, text_after=proposal.text_after[:word_end])
                if proposal and word_end
                else proposal
            )
        if not self._has_winner(inquiry):
            return None
        best = int(self._belief.best())
        arm, self._offered_for = self._arms[best], None
        after = without_last_word(text) if arm.deletes else arm.text_after
        return Selection(text, after, arm.command, float(self._belief.weight[best]))

    def _has_winner(self, inquiry: Inquiry) -> bool:
        for stimulus, ratio in list(zip(inquiry.stimuli, inquiry.ratios, strict=False))[self._rewarded :]:
            if ratio and stimulus in self._arms:
                reward = reward_from(ratio, self._belief.gap)
                self._belief = self._belief.observe(self._arms.index(stimulus), reward)
        self._rewarded = len(inquiry.ratios)
        return bool(ChernoffRule(risk=1 - self.protocol.stopping.threshold).stops(self._belief))

    def _offer(self, posterior: Posterior, text: str) -> list[Stimulus]:
        """The likeliest whole words, by best-first search, with backspace and the commands."""
        words: list[Stimulus] = []
        tree, frontier = posterior.tree, [(-1.0, "")]
        for _ in range(SEARCH_STEPS):
            if len(words) == WORDS_OFFERED or not frontier:
                break
            _, word = heapq.heappop(frontier)
            if word.endswith(" "):
                words.append(Stimulus.adding(text, word))
            elif len(word) < self.protocol.longest_stimulus:
                children = tree.children(tree.node(text + word))
                totals = tree.totals(posterior.given_looking()[: len(tree)])
                for child in children:
                    heapq.heappush(frontier, (-totals[child], word + tree.text(child)[-1]))
        others = [step for step in single_steps(posterior, text)[0] if not step.added_characters]
        return words + others if len(words) > 1 else []
