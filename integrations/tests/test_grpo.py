import pytest

from rubric_playground import RubricReward, phase1_rows

END = 2


def reward_batch(playground, rows, replies, last_token=END):
    """Calls the reward function as GRPOTrainer does."""
    logged = {}
    rewards = RubricReward(playground, eos_token_id=END)(
        prompts=[row["prompt"] for row in rows],
        completions=[[{"role": "assistant", "content": reply}] for reply in replies],
        completion_ids=[[7, last_token] for _ in rows],
        pair_id=[row["pair_id"] for row in rows],
        log_metric=logged.__setitem__,
        trainer_state=None,
    )
    return rewards, logged


def test_rows_come_from_the_train_split(stack):
    playground = stack.playground()
    assert (len(phase1_rows(playground)), len(phase1_rows(playground, "test"))) == (120, 72)


def test_an_unscored_completion_takes_the_mean_of_its_own_group(stack):
    playground = stack.playground()
    a, b, c = phase1_rows(playground)[:3]
    one, two, broken = (f"<rubric>{text}</rubric>" for text in ("One", "Two", "BREAK THE JUDGE"))

    rewards, logged = reward_batch(
        playground, [a, a, a, b, b, c, c, c], [one, broken, two, broken, one, *[broken] * 3]
    )

    [direct] = playground.rewards([{"pair_id": a["pair_id"], "reply": {"content": one}}])
    assert rewards[0] == direct["reward"]
    assert rewards[1] == pytest.approx((rewards[0] + rewards[2]) / 2)
    assert rewards[3] == rewards[4] != rewards[1]
    assert rewards[5:] == [None, None, None]
    assert logged == {"rubric/scored": 3 / 8, "rubric/rubric_missing": 0, "rubric/unscored": 5 / 8}


def test_a_cut_off_completion_has_no_rubric(stack):
    playground = stack.playground(run_setting="rupo_pointwise", parse_failure_reward=-1)
    rows = phase1_rows(playground)[:1]

    rewards, logged = reward_batch(playground, rows, ["<rubric>One</rubric> and"], last_token=9)

    assert (rewards, logged["rubric/rubric_missing"]) == ([-1], 1)
