"""Starting work in the background, and watching it."""

from collections.abc import Hashable, Sequence
from typing import Any

import streamlit as st

from robustsvm.study.execution import Progress, stages
from robustsvm.study.runner import run
from robustsvm.study.spec import Study
from robustsvm.ui.jobs import QUEUE, Job
from robustsvm.ui.session import workspace
from robustsvm.ui.show import as_text
from robustsvm.ui.workspace import WORKSPACES, Run, Source, Workspace


def run_key(study: Study, source: Source) -> Hashable:
    return study, source.digest, source.arguments


def start_studies(space: Workspace, slot: str, studies: Sequence[Study], source: Source) -> None:
    """Run the studies that have no result yet. The page then shows the first."""

    def work(progress: Progress) -> None:
        for study, advance in stages(studies, progress):
            key = run_key(study, source)
            done = space.runs.get(key) or Run(
                run(study, source.data, jobs=QUEUE.fair_share, progress=advance), source.arguments
            )
            _ = done.result.verdict  # computed here, so that the page does not wait for it
            space.keep(key, done)
            if study is studies[0]:
                space.shown[slot] = key, done
        WORKSPACES.trim()

    space.start(slot, "Comparing", work)


def start_button(label: str, slot: str, **more: Any) -> bool:
    """A button that is disabled while the slot's job is active. `watch` must follow it."""
    space, name = workspace(), (label, slot)
    busy = space.busy(slot)
    if busy:
        st.session_state[f"awaits {slot}"] = True
    # Streamlit forgets a click if the next one overtakes it before the button is drawn.
    st.button(label, disabled=busy, on_click=space.pressed.add, args=(name,), **more)
    pressed = name in space.pressed
    space.pressed.discard(name)
    return pressed


def run_button(slot: str, study: Study, source: Source) -> None:
    space = workspace()
    pressed = start_button("Run", slot, type="primary", icon=":material/play_arrow:", width=130)
    if pressed and run_key(study, source) not in space.runs:
        start_studies(space, slot, [study], source)


def current_run(slot: str, study: Study, source: Source) -> Run | None:
    """The result of these settings if there is one, or else the last one shown here."""
    space, key = workspace(), run_key(study, source)
    watch(slot)
    if key in space.runs:
        space.shown[slot] = key, space.runs[key]
    if slot not in space.shown:
        if not space.busy(slot):
            st.info("Press Run. The work goes on in the background if you leave this page.")
        return None
    shown_key, shown = space.shown[slot]
    if shown_key != key:
        remedy = "" if space.busy(slot) else " Press Run to bring it up to date."
        st.warning(
            f"The data or the settings have changed since this result.{remedy}",
            icon=":material/history:",
        )
    return shown


def watch(slot: str) -> None:
    """The progress of this visitor's job, or how it ended if not well."""
    # A job that ended after its button was drawn disabled still needs the page drawn again.
    awaited = st.session_state.pop(f"awaits {slot}", False)
    if job := workspace().jobs.get(slot):
        follow(job, slot, cancellable=True, awaited=awaited)


def follow(job: Job, slot: str, cancellable: bool, awaited: bool) -> None:
    """`awaited` says that the page so far was drawn as if the job were still active."""
    if job.active or awaited:
        _progress(job, slot, cancellable)
    elif job.state == "failed":
        st.error(as_text(job.error))
    elif job.state == "cancelled":
        st.info("Cancelled.")


@st.fragment(run_every=0.5)
def _progress(job: Job, slot: str, cancellable: bool) -> None:
    if not job.active:
        st.rerun()
    text = (
        "Waiting for a free place" if job.state == "queued" else f"{job.title}: {job.progress:.0%}"
    )
    if (left := job.seconds_left) is not None:
        text += (
            f", about {left / 60:.0f} min left"
            if left > 90
            else f", about {max(left, 1):.0f} s left"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.progress, 1.0), text)
        if cancellable:
            st.button("Cancel", key=f"cancel {slot}", on_click=job.cancel, icon=":material/stop:")
