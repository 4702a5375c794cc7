"""The paper's statements about the simplex, as properties, and the figures' numbers against geometry."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.decision.stopping import Confidence, Entropy, Margin, evenly_contested
from bcityper.studies.papers.stopping import simplex
from bcityper.studies.papers.stopping.geometry import (
    distance_from_centre_line,
    least_confidence,
    region_size,
)
from bcityper.studies.papers.stopping.recursion import updated


@st.composite
def distributions(draw, count):
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    return rng.dirichlet(np.ones(draw(st.integers(3, 12))), count)


@given(distributions(3), st.floats(-3, 3))
def test_proposition_1_updates_obey_the_laws_of_a_vector_space(points, scalar):
    p, q, r = points
    uniform = np.full(len(p), 1 / len(p))

    def plus(a, b):
        return updated(a, np.log(b))

    def times(a):
        return updated(uniform, scalar * np.log(a))

    assert plus(p, q) == pytest.approx(plus(q, p))
    assert plus(plus(p, q), r) == pytest.approx(plus(p, plus(q, r)))
    assert plus(p, uniform) == pytest.approx(p)
    assert plus(p, 1 / p) == pytest.approx(uniform)
    assert times(plus(p, q)) == pytest.approx(plus(times(p), times(q)))


@given(distributions(1), st.floats(-4, 4))
def test_lemma_1_a_query_moves_the_posterior_along_the_line_to_its_corner(points, log_ratio):
    prior, corner = points[0], np.eye(points.shape[1])[0]
    moved = updated(prior, log_ratio * corner)
    assert np.linalg.matrix_rank([prior - corner, moved - corner], tol=1e-9) == 1


@given(distributions(1))
def test_lemma_2_the_nearest_central_point_keeps_the_first_probability(points):
    point, classes = points[0], points.shape[1]
    nearest = min(np.linalg.norm(point - evenly_contested(top, classes)) for top in np.linspace(0, 1, 101))
    projected = np.linalg.norm(point - evenly_contested(point[0], classes))
    assert distance_from_centre_line(point) == pytest.approx(projected)
    assert projected <= nearest + 1e-12


@given(distributions(1), st.floats(0.1, 4))
def test_proposition_3_evidence_for_the_truth_draws_the_posterior_to_the_central_line(points, log_ratio):
    prior = points[0]
    moved = updated(prior, log_ratio * np.eye(len(prior))[0])
    shrinkage = distance_from_centre_line(moved) / distance_from_centre_line(prior)
    assert shrinkage == pytest.approx((1 - moved[0]) / (1 - prior[0]))
    assert shrinkage < 1


@pytest.mark.parametrize("threshold", [0.8, 0.85, 0.95])
def test_observation_3_entropy_is_least_confident_on_an_edge(threshold):
    searched = region_size(Entropy(threshold))["least_confidence"]
    assert least_confidence(threshold, 3) == pytest.approx(searched, abs=0.01)
    assert least_confidence(threshold, 3) < threshold


def test_with_many_classes_entropy_stops_even_on_a_tie():
    assert np.isnan(least_confidence(0.85, 28))
    assert Entropy(0.85).stops(np.pad([0.5, 0.5], (0, 26)))


def test_regions_have_the_areas_of_their_triangles_and_kites():
    assert region_size(Confidence(0.8))["share_of_simplex"] == pytest.approx(3 * 0.2**2, abs=0.003)
    assert region_size(Margin(0.8))["share_of_simplex"] == pytest.approx(4 * 0.2**2, abs=0.003)


def test_a_drawn_boundary_lies_on_the_rules_own():
    points, is_crossed = simplex.boundary(Confidence(0.8))
    assert is_crossed.mean() == pytest.approx(0.4, abs=0.01)
    assert points[is_crossed].max(axis=1) == pytest.approx(0.8, abs=1e-5)
