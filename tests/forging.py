"""Certificates written by hand, or taken from a true claim and edited."""

import copy
from functools import cache

import shatterproof as sp


@cache
def _found(claim, theorems):
    return sp.check(claim, theorems=theorems).certificate


def genuine(claim, theorems=False):
    return copy.deepcopy(_found(claim, theorems))


def forged(claim, *steps, definitions=(), verdict="proved"):
    fields = {"claim": claim, "definitions": list(definitions), "verdict": verdict, "steps": list(steps)}
    return {"format": 1, "name": "forged", **fields}


def rejection(certificate):
    result = sp.verify(certificate)
    assert result.verdict == "rejected"
    return result.reason
