"""DXUT's dialogs and controls."""
