"""Streamed evidence. Deliveries are appended to segments, which are listed and deleted as any upload is."""
