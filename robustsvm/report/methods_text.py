"""A methods paragraph, generated from the study as it ran."""

from collections.abc import Iterator

from robustsvm.preprocess.settings import SpectraSettings
from robustsvm.study.learners.kernel_grid import TUNED_KERNELS
from robustsvm.study.methods import KERNEL_TITLES, METHODS, is_held_out, title_of
from robustsvm.study.result import Result
from robustsvm.study.stress import DAMAGE
from robustsvm.study.training import NARROW_FEATURES, SPECTRAL_COMPONENTS

REFERENCES = {
    "Maggioni and Spinelli, 2025": "European Journal of Operational Research 322(1).",
    "Piazza et al., 2025": "A Robust Support Vector Machine Approach for Raman Data "
    "Classification. arXiv:2501.17904.",
    "Ghosh et al., 2022": "Classification of COVID19 Patients Using Robust Logistic Regression. "
    "doi:10.1007/s42519-022-00295-3.",
    "Love et al., 2014": "Moderated estimation of fold change and dispersion for RNA-seq data "
    "with DESeq2. Genome Biology 15, 550.",
    "Nadeau and Bengio, 2003": "Inference for the Generalization Error. Machine Learning 52.",
}
_BASELINES = {"modpoly": "ModPoly", "imodpoly": "IModPoly", "arpls": "arPLS"}
_NORMALISATIONS = {"snv": "standard normal variate", "vector": "vector", "area": "area"}


def methods_paragraph(result: Result) -> str:
    parts = (_data, _preprocessing, _models, _evaluation, _damage)
    return " ".join(sentence for part in parts for sentence in part(result))


def references(paragraph: str) -> list[str]:
    return [f"{authors}. {work}" for authors, work in REFERENCES.items() if authors in paragraph]


def _listed(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def _data(result: Result) -> Iterator[str]:
    about, samples = result.about, result.samples
    sizes = samples["label"].value_counts()
    patients = f" from {samples['patient'].nunique():,} patients" if about.has_patients else ""
    classes = _listed([f"{name} ({sizes[name]:,})" for name in about.classes])
    origin = "simulated " if about.simulated else ""
    yield f"We classified {len(samples):,} {origin}samples{patients} into {classes}."
    if len(about.classes) == 2:
        yield f"The positive class was {about.classes[1]}."
    if len(result.dropped):
        yield f"Quality control had removed {len(result.dropped):,} more."


def _spectral_steps(settings: SpectraSettings) -> list[str]:
    steps = []
    if settings.spikes != "off":
        steps.append("despiking" + (" (Whitaker–Hayes)" if settings.spikes != "narrow" else ""))
    if settings.n_points or settings.crop_from is not None or settings.crop_to is not None:
        steps.append("cropping or resampling")
    if settings.baseline != "off":
        degree = "" if settings.baseline == "arpls" else f", degree {settings.baseline_degree}"
        steps.append(f"baseline removal ({_BASELINES[settings.baseline]}{degree})")
    if settings.smooth:
        steps.append(f"a Savitzky–Golay filter of {settings.smooth_window} points")
    if settings.normalise != "off":
        steps.append(f"{_NORMALISATIONS[settings.normalise]} normalisation")
    return steps


def _preprocessing(result: Result) -> Iterator[str]:
    study, about = result.study, result.about
    steps = study.preprocessing
    if about.kind == "spectra" and steps.spectra and (chain := _spectral_steps(steps.spectra)):
        yield f"Each spectrum went through {_listed(chain)}."
    if steps.average:
        yield "Each patient's samples were averaged."
    if about.kind == "counts":
        yield (
            "Genes with 10 counts in at least 20% of samples were kept, normalised by "
            "median-of-ratios size factors and variance-stabilised (Love et al., 2014)."
        )
    if about.kind != "spectra" and about.features > steps.screen:
        yield f"The {steps.screen:,} features most associated with the class were kept."
    spectral = steps.components == "auto" and about.kind == "spectra"
    components = SPECTRAL_COMPONENTS if spectral else steps.components
    if isinstance(components, int) and "space" in result.fits:
        yield f"SVMs and LDA used up to {components} principal components."
    spaces = set(result.fits.get("space", ()))
    if "replicate" in spaces:
        yield "In some or all folds, inputs were whitened by the within-patient covariance."
    if "narrow" in spaces:
        yield f"In some or all folds, tuning kept only the {NARROW_FEATURES} strongest features."
    yield (
        "As in the published protocol, these steps were fitted once, on all samples."
        if study.published
        else "Imputation, scaling and every other learned step were fitted on training folds only."
    )


def _models(result: Result) -> Iterator[str]:
    study = result.study
    families = {METHODS[name].family for name in study.method}
    names = [title_of(entry.method, entry.variant) for entry in study.entries]
    yield f"We fitted {_listed(names)}."
    inner = f"{study.inner_cv} inner folds of patients"
    if {"svm", "robust-svm"} & set(study.method):
        shape = f", with ℓ{study.norm:g} uncertainty sets".replace("inf", "∞")
        yield (
            "The ℓ1 SVM follows Maggioni and Spinelli, 2025 and Piazza et al., 2025"
            f"{shape if 'robust-svm' in study.method else ''}."
        )
    if "kernel" in families:
        search = "a grid" if study.tuning == "grid" else f"{study.bayes_calls} Bayesian steps"
        kernels = (
            ""
            if study.kernel
            else f" and kernel ({', '.join(KERNEL_TITLES[k] for k in TUNED_KERNELS)})"
        )
        yield (
            f"SVM settings{kernels} were chosen by {search} on "
            f"{'training error' if study.published else inner}."
        )
    if "sparse" in families:
        rule = {"cv": f"chosen on {inner}", "hgic": "chosen by HGIC"}.get(
            str(study.lam), f"{study.lam}"
        )
        yield f"Sparse logistic regression follows Ghosh et al., 2022; λ was {rule}."
    if study.class_weight == "balanced":
        yield "Classes were weighted equally."
    for name in ("sensitivity", "specificity"):
        if wanted := getattr(study, name):
            yield f"Thresholds aimed for a {name} of {wanted:.0%} on inner folds."


def _evaluation(result: Result) -> Iterator[str]:
    study, folds = result.study, result.fits["fold"].max()
    designs = {
        "lopo": "leaving out one patient at a time",
        "batch": f"{folds} folds of whole batches",
        "predefined": f"the dataset's {folds} predefined folds",
    }
    design = designs.get(str(study.cv), f"{folds} stratified folds that kept each patient whole")
    repeated = f", repeated {study.repeats} times" if study.repeats > 1 else ""
    on_training = [not is_held_out(variant) for _, variant in result.entries]
    if not all(on_training):
        yield f"Performance was estimated by {design}{repeated}."
    if any(on_training):
        yield "Logistic models were scored on all clean samples, their training samples included."
    yield "Intervals (95%) come from a Bayesian bootstrap of patients."
    if len(result.verdict.differences):
        yield (
            "Methods were compared by paired fold differences with a corrected variance "
            "(Nadeau and Bengio, 2003) and Bonferroni's adjustment."
        )
    if study.permutations:
        yield (
            f"The pipeline was rerun on {study.permutations} permutations of the patients' labels."
        )


def _damage(result: Result) -> Iterator[str]:
    study = result.study
    if given := study.contamination:
        size = "twice their mean" if study.published else f"{given.shift:g} SDs"
        yield (
            f"To contaminate the training data, LASSO-selected features were moved by {size} in "
            f"{given.leverage:.0%} of the patients, and {given.flips:.0%} were relabelled."
        )
    if study.stress:
        kinds = _listed([DAMAGE[kind].title.lower() for kind in study.stress.kinds])
        target = "training data" if study.stress.target == "training" else "held-out samples"
        yield f"A stress test applied {kinds} to the {target}, at {study.stress.steps} levels."
    yield f"All of it ran in robustsvm {result.about.versions['robustsvm']} with seed {study.seed}."
