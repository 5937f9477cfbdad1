import pytest

from isogloss import InputError, TrainingError, load
from isogloss.pipeline.checkpoints import checkpoint_folder
from isogloss.store.files import locked

IDENTITY = {"min_count": 5, "corpora": {"de": "1", "en": "2"}}


def stop_midway(out, error):
    with (
        pytest.raises(error),
        locked(out),
        checkpoint_folder(out, IDENTITY, resume=False) as folder,
    ):
        (folder / "0.state").write_text("epoch 1")
        raise error


@pytest.mark.parametrize("resume", [False, True])
def test_an_interrupted_run_keeps_its_checkpoint_until_it_is_finished(tmp_path, resume):
    stop_midway(tmp_path, KeyboardInterrupt)
    with pytest.raises(InputError, match="unfinished run"):
        load(tmp_path)
    with checkpoint_folder(tmp_path, IDENTITY, resume) as folder:
        assert (folder / "0.state").read_text() == "epoch 1"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"min_count": 2}, "min-count changed from 5 to 2"),
        ({"corpora": {"en": "2", "de": "1"}}, "corpora changed"),
    ],
)
def test_resuming_another_run_is_refused_and_loses_nothing(tmp_path, change, message):
    stop_midway(tmp_path, KeyboardInterrupt)
    resumed = checkpoint_folder(tmp_path, IDENTITY | change, resume=True)
    with pytest.raises(InputError, match=message), resumed:
        pass
    assert list(tmp_path.glob("*/*/0.state"))


def test_another_run_says_what_differs_and_keeps_the_first_until_it_is_saved(tmp_path, caplog):
    stop_midway(tmp_path, KeyboardInterrupt)
    other = checkpoint_folder(tmp_path, IDENTITY | {"min_count": 2}, resume=False)
    with pytest.raises(TrainingError), other as folder:
        assert not (folder / "0.state").exists()
        raise TrainingError
    assert "has an unfinished run, but min-count changed from 5 to 2" in caplog.text
    with checkpoint_folder(tmp_path, IDENTITY, resume=False) as folder:
        assert (folder / "0.state").read_text() == "epoch 1"


def test_resuming_nothing_says_so(tmp_path, caplog):
    with checkpoint_folder(tmp_path, IDENTITY, resume=True):
        assert "starts anew" in caplog.text


def test_a_failed_run_leaves_no_new_folder_and_keeps_an_earlier_space(tmp_path, saved_space):
    stop_midway(tmp_path / "new", TrainingError)
    stop_midway(saved_space, TrainingError)
    assert not (tmp_path / "new").exists()
    assert {entry.name for entry in saved_space.iterdir()} == {"data-1", "space.json"}
