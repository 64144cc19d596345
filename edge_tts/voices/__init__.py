"""The voice catalogue, downloads, checksums and the folder of installed voices."""
