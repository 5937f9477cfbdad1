"""What serves only to repeat the papers: grids, the contextual tagger and fine-tuning."""
