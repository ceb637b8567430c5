"""Files to pixels to features: decoding, folders, label sets, patches, backbones, cache."""
