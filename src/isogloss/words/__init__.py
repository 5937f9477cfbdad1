"""The ranking of translations: named features, a network, confidences and reasons."""
