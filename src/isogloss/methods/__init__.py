"""The values of `train --method`, one `Method` a file or folder."""
