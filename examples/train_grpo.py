"""Single-turn GRPO on Spillover's positions, with TRL: `python train_grpo.py --help`. It needs `pip install trl`."""

import argparse
import os

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # building a trainer would send some

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import spillover


def advantage(completions, position, **other_columns):
    return [spillover.grade(at, completion[0]["content"]) for completion, at in zip(completions, position, strict=True)]


def main():
    parser = argparse.ArgumentParser(description="Train a language model to play, one reply at a time.")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--game", default="contagion")
    parser.add_argument("--variant", default="fog")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--group", type=int, default=8, help="replies to each position")
    parser.add_argument("--max-tokens", type=int, default=256)
    parser.add_argument("--out", default="grpo")
    given = parser.parse_args()

    has_gpu = torch.cuda.is_available()
    settings = GRPOConfig(
        given.out,
        max_steps=given.steps,
        num_generations=given.group,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=given.group,
        max_completion_length=given.max_tokens,
        learning_rate=1e-5,
        logging_steps=1,
        use_cpu=not has_gpu,
        bf16=has_gpu,
        report_to="none",
    )
    rows = Dataset.from_list(list(spillover.positions(given.game, given.steps, variant=given.variant)))
    trainer = GRPOTrainer(given.model, reward_funcs=advantage, args=settings, train_dataset=rows)
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
