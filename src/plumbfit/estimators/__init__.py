"""The scikit-learn front: scalers and models that work in its pipelines."""
