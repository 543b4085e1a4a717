"""The author's tools: explaining, inspecting, testing, checking and timing agents."""
