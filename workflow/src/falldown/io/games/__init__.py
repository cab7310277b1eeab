"""RoboCup 2D game logs and the rows made from them."""
