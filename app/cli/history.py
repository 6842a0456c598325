"""What the project has learned: `log`, `test`, `why` and `workflow`."""

from pathlib import Path
from typing import Annotated

import typer

from corrigenda.cli.base import AsJson, File, Model, ProjectDir, Reader, app, open_project
from corrigenda.cli.output import count, emit, say

workflow_app = typer.Typer(no_args_is_help=True, help="Show and compare workflows.")
app.add_typer(workflow_app, name="workflow", rich_help_panel="Inspect")


@app.command(rich_help_panel="Inspect")
def log(
    approvals: Annotated[bool, typer.Option("--approvals", help="Every approval too.")] = False,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """List every change, correction and decision: who, when, why, and the tests that ran."""
    from corrigenda.cli.display import show_confirmation, show_moves, show_tests

    for entry in open_project(project).log(approvals=approvals):
        if as_json:
            emit(entry)
            continue
        case = entry.confirmation
        state = "" if entry.kind != "learned" or entry.in_force else ", no longer in force"
        if case and case.seconds and not case.withdrawn:
            state = f", the same as case {case.seconds}"
        elif entry.change is None and case:
            state = f", {case.withdrawn or (case.outcome or 'not tested').replace('_', ' ')}"
        where = f", question {entry.question}" if entry.question else ""
        where += f" of {Path(case.file).name}" if case else ""
        when = entry.at[:16].replace("T", " ")
        say(f"{entry.heading}{where}, by {entry.signed}, {when} UTC{state}", "bold")
        for line in (entry.why, *entry.edits, *entry.learned):
            say(line, indent=2)
        for each in entry.withdrawn:
            show_confirmation(each)
        for each in entry.restored:
            show_confirmation(each, lead="Stands again. ")
        if entry.settlement:
            say(f"To open it again: corrigenda undo --settlement {entry.settlement}", indent=2)
        if entry.retraction:
            say(f"To let it stand again: corrigenda undo --retraction {entry.retraction}", indent=2)
        show_tests(entry.tests)
        show_moves("Moved:", entry.moves)


@app.command(rich_help_panel="Inspect")
def test(
    reader: Reader = None, model: Model = None, project: ProjectDir = None, as_json: AsJson = False
) -> None:
    """Run every case against the current workflow. Exits 1 if one that passed now fails."""
    from corrigenda.core.values import in_words

    opened = open_project(project, reader, model)
    results = opened.test()
    for result in results:
        if as_json:
            emit(result)
        elif not result.passed:
            kind = opened.playbook.question(result.question).kind
            wanted = in_words(result.expected, kind, result.expected_value)
            given = in_words(result.answer, kind, result.value)
            got = "another passage" if given == wanted else f'"{given}"'
            say(
                f"{'NOW FAILS' if result.regressed else 'Not learned'}: case {result.case},"
                f' {Path(result.file).name}, question {result.question}: "{wanted}" was'
                f" confirmed, and the workflow gives {got}.",
                "red" if result.regressed else "yellow",
            )
    regressed = sum(result.regressed for result in results)
    if not as_json:
        say(f"{sum(result.passed for result in results)} of {count(len(results), 'case')} pass.")
        if regressed:
            say("`corrigenda refresh` teaches the failing ones again.")
    raise typer.Exit(int(bool(regressed)))


@app.command(rich_help_panel="Inspect")
def why(
    file: File,
    question: Annotated[str, typer.Option(metavar="N", help="The question.")],
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Show a saved answer in full, with the corrections that shaped it."""
    from corrigenda.cli.display import cite, show_confirmation
    from corrigenda.core.values import in_words

    opened = open_project(project)
    asked = opened.playbook.question(question)
    answer = opened.saved(file).answer(asked.number)
    cases = opened.shaped_by(answer)
    if as_json:
        shaping = [case.model_dump(mode="json") for case in cases]
        emit({**answer.model_dump(mode="json"), "corrections": shaping})
        return
    status = answer.status.replace("_", " ") + ", outdated" * answer.outdated
    status += f", {answer.position}" * bool(answer.position)
    say(f"{asked.title}: {in_words(answer.answer, answer.kind, answer.value)} ({status})", "bold")
    for line in filter(None, (*map(cite, answer.quotes), answer.working, *answer.reasons)):
        say(line, indent=2)
    for attempt in answer.attempts:
        say(f'Refused: "{attempt.answer}", {" ".join(attempt.quotes)} {attempt.problem}', indent=2)
    say("It rests on:" if cases else "No correction shaped it.")
    for case in cases:
        show_confirmation(case)


@workflow_app.command()
def show(
    number: Annotated[int | None, typer.Argument(help="Default: the current one.")] = None,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Draw the graph.")] = False,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Show how each question is answered."""
    opened = open_project(project)
    workflow = opened.workflow(number)
    drawn = {"mermaid": opened.mermaid(number)} if mermaid else {}
    learned = {
        q: [x.describe() for x in workflow.learned(q.id)] for q in workflow.playbook.questions
    }
    if as_json:
        questions = [{**q.model_dump(), "learned": lines} for q, lines in learned.items()]
        parts = {"reader": workflow.reader, "gate": workflow.gate, "questions": questions}
        emit({"workflow": workflow.number, "fingerprint": workflow.fingerprint, **parts, **drawn})
    elif drawn:
        typer.echo(drawn["mermaid"])
    else:
        say(f"Workflow {workflow.number} ({workflow.fingerprint})", "bold")
        say(f"Reader: {workflow.reader}. Gate: {workflow.gate}.")
        say("Each answer: read, run the learned steps, check the quotes, gate, save.")
        for question, lines in learned.items():
            say(f"{question.number}. {question.title}: {question.statement}", "bold")
            for line in lines:
                say(line, indent=4)


@workflow_app.command()
def diff(
    old: Annotated[int | None, typer.Argument(help="Default: the one before NEW.")] = None,
    new: Annotated[int | None, typer.Argument(help="Default: the current one.")] = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Show what differs between two workflows."""
    from corrigenda.workflows.differences import differences

    opened = open_project(project)
    after = opened.workflow(new)
    found = differences(opened.workflow(max(1, after.number - 1) if old is None else old), after)
    if not found and not as_json:
        say("They do not differ.")
    for difference in found:
        if as_json:
            emit(difference)
            continue
        say(f"Question {difference.question}" if difference.question else "Settings", "bold")
        for line in difference.removed:
            say(f"- {line}", "red", indent=2)
        for line in difference.added:
            say(f"+ {line}", "green", indent=2)
