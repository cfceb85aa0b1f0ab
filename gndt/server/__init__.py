"""The ASGI layer between uvicorn and Django."""
