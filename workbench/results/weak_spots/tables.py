"""Weak spots and doubtful outcomes as tables of text."""

from workbench.domain.labels import label_text
from workbench.results.evaluation import Evaluation
from workbench.results.tables import Cell, Grid, cell
from workbench.results.weak_spots.confirmed_slices import weak_spots
from workbench.results.weak_spots.label_errors import suspected_labels


def slices_grid(evaluation: Evaluation) -> Grid:
    """A slice can hold many mistakes and still be ranked well, so the main measure is shown too."""
    main, spots = evaluation.main, weak_spots(evaluation).spots
    name = main.words.term or main.words.title
    lines = [
        (
            Cell(spot.words),
            Cell(spot.model.title),
            Cell(f"{spot.cases:,}", f"{spot.inside.n:,} held out"),
            *(cell(each, main.unit) for each in spot.main),
        )
        for spot in spots
    ]
    name = name[0].upper() + name[1:]
    return Grid(("Slice", "Model", "Cases", f"{name} there", "In the rest"), tuple(lines))


def slices_caption(evaluation: Evaluation) -> str:
    """The caption for the figures of the weak slices."""
    main = evaluation.main
    text = f"The slices were found by their mistakes. This is {main.words.inline} on their held-out cases."
    return text + " A slice can hold many mistakes and still be ranked well." * (main.needs == "score")


def recheck_caption(evaluation: Evaluation) -> str:
    """The caption for the table of cases whose outcomes should be checked again."""
    task = evaluation.task
    chance = f" In brackets is the chance of {task.chance_of}." if task.chance_of else ""
    count = "" if evaluation.setup.only("id") else " Cases count from 1, without heading rows or blank rows."
    return f"The most surprising cases, with what each method answers.{chance}{count}"


def recheck_grid(evaluation: Evaluation, most: int) -> Grid:
    """Single cases, so for the window only."""
    checked, frame, setup = suspected_labels(evaluation), evaluation.cases.frame, evaluation.setup
    if checked.found is None:
        return Grid((), ())
    scored = [each for who in checked.witnesses if (each := evaluation.supplied.scored(who.name))]
    named = setup.only("id")
    lines = [
        (
            Cell(label_text(frame[named].iloc[row]) if named else f"{row + 1:,}"),
            Cell(setup.naming.outcome(frame[setup.outcome].iloc[row])),
            *(Cell(evaluation.task.cell(each, row)) for each in scored),
        )
        for row in checked.found.rows[:most]
    ]
    # The sample's rows are not those of the user's file.
    place = "No. in the quick check’s sample" if evaluation.run.sampled_from else "Case no."
    return Grid((named or place, "Recorded outcome", *(who.title for who in checked.witnesses)), tuple(lines))
