from robustsvm.ui.controls import switcher
from robustsvm.ui.page import page
from robustsvm.ui.paper_views import gene_paper, raman_paper

with page("Papers", "Each published table, recomputed beside the original."):
    papers = {"Robust SVM on Raman spectra": raman_paper, "Robust logistic on genes": gene_paper}
    papers[switcher("Paper", list(papers), "paper")]()
