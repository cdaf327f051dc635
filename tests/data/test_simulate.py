import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.svm import SVC

from robustsvm.data.simulate import simulate_counts, simulate_raman
from robustsvm.errors import InputError
from robustsvm.preprocess.chain import clean_spectra
from robustsvm.preprocess.counts import CountTransformer
from robustsvm.preprocess.settings import SpectraSettings


def held_out_accuracy(model, **options):
    scores = []
    for seed in range(4):
        data = clean_spectra(simulate_raman(seed=seed, **options), SpectraSettings()).data
        X = PCA(15, random_state=0).fit_transform(data.X)
        scores.append(cross_val_score(model, X, data.y, groups=data.groups, cv=GroupKFold(5)))
    return np.mean(scores)


@pytest.mark.parametrize("simulate", [simulate_raman, simulate_counts])
def test_the_seed_decides_the_cohort_and_it_is_marked_simulated(simulate):
    assert simulate(seed=1).digest == simulate(seed=1).digest != simulate(seed=2).digest
    assert simulate().simulated
    assert set() < set(simulate().true_features) < set(simulate().feature_names)


def test_patients_have_one_class_and_batches_are_balanced():
    data = simulate_raman(n_patients=18, replicates=3, n_points=50, n_classes=3, n_batches=3)
    assert data.X.shape == (54, 50)
    assert len(set(data.sample_ids)) == 54
    assert len(set(zip(data.groups, data.y, data.batches, strict=True))) == 18
    assert (pd.crosstab(data.y, data.batches).to_numpy() == 6).all()


def test_the_raman_task_is_neither_trivial_nor_linear():
    kernel = held_out_accuracy(SVC(C=3))
    assert 0.75 < kernel < 0.9
    assert 0.6 < held_out_accuracy(LinearDiscriminantAnalysis()) < kernel - 0.02


def test_no_effect_gives_chance_accuracy():
    assert simulate_raman(effect=0).true_features == ()
    assert held_out_accuracy(SVC(C=3), effect=0) == pytest.approx(0.5, abs=0.08)


def test_only_the_true_genes_differ_between_classes():
    data = simulate_counts(n_samples=600, n_genes=300, n_true=7)
    transformer = CountTransformer().fit(data.X)
    values = transformer.transform(data.X)
    p_values = ttest_ind(values[data.y == "control"], values[data.y == "disease"]).pvalue
    found = data.feature_names[transformer.transform_.genes[p_values < 1e-6]]
    assert tuple(found) == data.true_features


def test_impossible_sizes_are_refused():
    with pytest.raises(InputError, match="patient per class"):
        simulate_raman(n_patients=2, n_classes=3)
    with pytest.raises(InputError, match="true genes"):
        simulate_counts(n_genes=5, n_true=6)
