import streamlit as st

from robustsvm.figures import performance, tables
from robustsvm.study.result import Result
from robustsvm.ui import show
from robustsvm.ui.controls import choice, preset
from robustsvm.ui.page import link, page
from robustsvm.ui.result_view import result_view, verdict
from robustsvm.ui.workspace import Run

with page("Results", "Reopen a saved result, or set two side by side.") as space:
    opened = st.session_state.setdefault("opened results", set())
    for file in st.file_uploader("Saved results", accept_multiple_files=True):
        if file.file_id not in opened:
            space.keep(file.file_id, Run(Result.open(file)))
            opened.add(file.file_id)
            preset("first result", hash(file.file_id))
    if not space.runs:
        st.info("Your runs appear here. Upload a result file, or start a comparison.")
        link("Robust SVM", "Compare SVMs")
        link("Robust logistic", "Select features")
        st.stop()

    runs = {hash(key): run for key, run in reversed(space.runs.items())}
    titles = {
        key: f"{len(runs) - number}. {tables.run_title(run.result)}"
        for number, (key, run) in enumerate(runs.items())
    }
    left, right = st.columns(2, gap="medium")
    with left:
        first = choice(st.selectbox, "Result", titles, key="first result")
    with right:
        others = {0: "Nothing"} | {key: title for key, title in titles.items() if key != first}
        second = choice(st.selectbox, "Beside", others, key="second result")
    if not second:
        result_view(runs[first], "saved")
        st.stop()

    pair = [runs[first].result, runs[second].result]
    for side, (place, result) in enumerate(zip(st.columns(2, gap="medium"), pair, strict=True)):
        with place:
            verdict(result)
            show.chart(performance.accuracy(result), "Accuracy", str(side))
            show.table(tables.metrics(result), "Metrics", str(side))
    show.heading(
        "What differs", "Runs with other data or other folds cannot be compared by a paired test."
    )
    show.table(tables.differing_settings(*pair), "What differs")
