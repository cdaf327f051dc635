"""What each statistical term means, by the title of its column or control."""

GLOSSARY = {
    "Accuracy": "The share of samples called right.",
    "Balanced accuracy": "The mean over the classes of the share called right; chance is 1 in the "
    "number of classes, however unequal they are.",
    "Sensitivity": (
        "The share of positive samples called positive. With several classes, their mean."
    ),
    "Specificity": (
        "The share of negative samples called negative. With several classes, their mean."
    ),
    "Precision": "The share of positive calls that are right.",
    "MCC": "Matthews correlation between calls and labels: 1 is perfect and 0 is guessing.",
    "AUC": "Area under the ROC curve: the chance that a positive sample outscores a negative one.",
    "Per patient": "Each patient's accuracy, as mean ± standard deviation over the patients.",
    "Patient call": "The share of patients whose commonest call is right.",
    "Size": "The features that a sparse model selects, the support vectors of an SVM, or the "
    "inputs of a baseline; a mean over the folds.",
    "Time": "Seconds spent tuning and fitting, summed over the folds.",
    "Difference": "In points of accuracy, on the same folds.",
    "Adjusted p": "The chance of so large a difference between equals, allowing for all the "
    "comparisons made.",
    "Odds ratio": "How the odds of the class multiply when the feature rises by one unit.",
    "Coefficient": "The logarithm of the odds ratio.",
    "Folds": "The share of the training folds whose model also selects this feature.",
    "Trust": "The probability of the sample's own label, from models that did not train on it.",
    "Agreement": "The share of the patient's samples that were given this call.",
    "ν": "The cost of a training error. Larger values fit the training data more tightly.",
    "ρ": "The radius of uncertainty around each sample, relative to its class's spread.",
    "C": "The cost of a training error in scikit-learn's SVC.",
    "λ": "The strength of the penalty. Larger values select fewer features.",
    "α": "How strongly the DPD loss discounts samples that the model finds improbable.",
    "Score": "The distance from the decision boundary, on the model's own scale.",
    "Certified radius": "How far the model's inputs can move, in any direction, without changing "
    "the call; 1 is the spread of the training samples.",
    "Unusual": (
        "Whether the sample lies farther from the training data than its held-out patients do."
    ),
}
