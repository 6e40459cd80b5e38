"""A Khepera robot learns, from reward alone, tasks that need memory."""
