"""Streamed evidence. Deliveries are gathered into segments, which are read and matched as any upload is."""
