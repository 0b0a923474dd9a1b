"""The version of mqmkit."""

VERSION = "0.1.0"
