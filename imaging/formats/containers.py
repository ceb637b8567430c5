"""Files that are no pictures but may hold some, and what to do about each."""

_KINDS = {
    "it is an archive; unpack it": "zip 7z rar tar gz tgz bz2 xz zst cbz cbr sit sitx iso dmg",
    "it is a video; export a frame as a picture": (
        "mp4 m4v mov avi mkv webm wmv mpg mpeg mts m2ts 3gp flv ogv"
    ),
    "it is a document; save any works in it as pictures": (
        "doc docx odt rtf rtfd pages ppt pptx pps ppsx odp key xls xlsx ods numbers pub epub djvu "
        "djv xps oxps ps one mht mhtml webarchive"
    ),
    "it is an e-mail; save its attachments": "eml emlx msg mbox",
    "its format is not read; export it as TIFF, PNG or JPEG": (
        "ai cdr cpt indd idml odg sketch fig afphoto afdesign afpub af pxd pxm pdn psp pspimage "
        "sai sai2 rif mdp svgz wmf emf pict pct pcd fpx sid ecw dcm fits dds dpx qoi wdp hdp pfm "
        "pam sgi ras iff jpm jph jpc bpg"
    ),
    "it is a data set; save its pictures as files": "parquet arrow tfrecord h5 hdf5",
}
CONTAINERS = {f".{suffix}": reason for reason, names in _KINDS.items() for suffix in names.split()}
"""The reason why a file with each suffix is not read."""
