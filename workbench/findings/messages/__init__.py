"""The wording of every finding, headline and piece of advice: a module for each module that decides."""
