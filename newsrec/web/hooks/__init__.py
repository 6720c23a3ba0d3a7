"""The routes that a CMS calls when a post changes."""
