"""Colour and GLCM features, the BT-SVM brushwork classifier and its training."""
