import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits

from clusterlesson.coclust import SphericalKmeans, accuracy

DIGITS = load_digits().data


@pytest.mark.parametrize("form", [sparse.csr_matrix, np.array])
@pytest.mark.parametrize("run", [0, 1])
def test_same_start_same_result_as_coclust(form, run, expected):
    run = expected["coclust"]["runs"][run]
    start = np.eye(10)[np.arange(len(DIGITS)) % 10]
    model = SphericalKmeans(10, start, max_iter=200, weighting=run["weighting"]).fit(form(DIGITS))
    assert model.labels_ == model.row_labels_ == [int(label) for label in run["labels"]]
    assert model.criterion == model.criterions[-1] == pytest.approx(run["criterion"], rel=1e-10)


def test_every_attribute_describes_the_best_start():
    models = [SphericalKmeans(10, n_init=n, random_state=1).fit(DIGITS) for n in (1, 3, 6)]
    assert models[0].criterion <= models[1].criterion <= models[2].criterion
    for model in models:
        assert model.Z.argmax(axis=1).tolist() == model.labels_
        assert (model.Z * model.Z_fuzzy).sum() == pytest.approx(model.criterion)


def test_one_criterion_for_each_iteration():
    assert len(SphericalKmeans(10, max_iter=3, random_state=0).fit(DIGITS).criterions) == 3


def test_the_articles_calls(five_groups, article_lsi):
    model = SphericalKmeans(n_clusters=5, n_init=10, random_state=0)
    model.fit(article_lsi[1])
    assert accuracy(five_groups.target, model.labels_) > 0.8


def test_accuracy_is_right_where_coclusts_was_not():
    assert accuracy([0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1]) == 1
    assert accuracy(range(5), [4, 0, 1, 2, 3]) == 1


def test_init_must_be_one_hot():
    with pytest.raises(ValueError, match="one-hot"):
        SphericalKmeans(2, init=np.ones((3, 2))).fit(np.eye(3))
