"""The controller, the tasks that run on it, the session store and replay."""
