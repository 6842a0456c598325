"""The quote check, the CERT and HHEM detectors, the gate and its calibration."""
