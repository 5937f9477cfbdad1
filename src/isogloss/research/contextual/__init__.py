"""The contextual variant of Joint_Align (Wang et al. 2020). It needs the `encoders` extra."""
