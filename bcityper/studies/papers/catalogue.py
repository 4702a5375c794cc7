"""Every study, by the name that `bcityper reproduce` takes. Numbers are the stopping-criterion paper's."""

from functools import partial

from bcityper.registry import Registry
from bcityper.studies.papers.best_arm import synthetic
from bcityper.studies.papers.best_arm.p300 import p300
from bcityper.studies.papers.stopping import geometry, guarantees, letter_costs
from bcityper.studies.papers.stopping.differences import differences
from bcityper.studies.papers.stopping.toy_tables import TABLE_II, TABLE_III, TABLE_IV, toy_table
from bcityper.studies.papers.stopping.trade_off import figure_5
from bcityper.studies.papers.study import Study

STUDIES = Registry(
    "study",
    {
        "table-2": Study("Table II: three classes, one of them disfavoured", partial(toy_table, TABLE_II)),
        "table-3": Study("Table III: ten classes, seven of them disfavoured", partial(toy_table, TABLE_III)),
        "table-4": Study("Table IV: ten classes, from a central prior", partial(toy_table, TABLE_IV)),
        "differences": Study("Tables II to IV: do partial queries or other evidence fit?", differences),
        "figure-2": Study("Figure 2: each rule's stopping region", geometry.figure_2),
        "figure-3": Study("Figure 3: entropy and the number of classes", geometry.figure_3),
        "figure-4": Study("Figure 4: trajectories and their means", geometry.figure_4),
        "figure-5": Study("Figure 5: speed against accuracy", figure_5),
        "figure-9": Study("Figure 9: the boundaries of Rényi's entropies", geometry.figure_9),
        "lemmas": Study("Lemmas 3 and 4 against simulation", guarantees.lemmas),
        "figure-10": Study("Figure 10: Proposition 5's bounds, over inquiries", guarantees.figure_10),
        "figure-11": Study("Figure 11: Proposition 5's bounds, over the evidence", guarantees.figure_11),
        "figure-7": Study(
            "Figure 7: copying a letter from a uniform prior",
            partial(letter_costs.selections, "uniform"),
            takes_calibrations=True,
        ),
        "figure-8": Study(
            "Figure 8: copying O after IT_",
            partial(letter_costs.selections, "language"),
            takes_calibrations=True,
        ),
        "table-5": Study("Table V: the cost of 100 letters", letter_costs.table_5, takes_calibrations=True),
        "fixed-confidence": Study(
            "Best arm: flashes to a fixed confidence", synthetic.fixed_confidence, runs=200
        ),
        "fixed-budget": Study("Best arm: accuracy within a fixed budget", synthetic.fixed_budget, runs=200),
        "p300": Study("Best arm: simulated EEG with GPT-2's prior", p300, runs=100, needs_gpt2=True),
    },
    aliases={"table-ii": "table-2", "table-iii": "table-3", "table-iv": "table-4", "table-v": "table-5"},
)
