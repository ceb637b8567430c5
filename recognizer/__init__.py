"""The medium recognizer of Yang and Min, and its training.

H. Yang and K. Min, "A Multi-Column Deep Framework for Recognizing Artistic Media", Electronics 8,
1277 (2019). Their method, in the order that a picture meets it:

- `designs`: which backbone reads which views of a picture.
- `columns`: each view through the backbone.
- `descriptors`: Gram matrices of its stages, and its last layer.
- `model`: the head that all patches share, and their vote.
- `training`: the Gaussian over stages, and the head's fit on a frozen backbone.
- `finetuning`: their recognizing module, trained end to end.

`calibration`, `balance` and `augmentation` are ours. docs/papers.md lists each departure.
"""
