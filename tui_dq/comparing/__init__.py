"""The numbers of a comparison over many seeds: its plan, its results, and which learner is ahead."""
