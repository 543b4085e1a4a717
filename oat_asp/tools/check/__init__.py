"""What `oat check` and the load of `oat run` report, on an agent or a society."""
