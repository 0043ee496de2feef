# Prints the hash of the fourth frame, and quits.
extends Node3D


func _ready() -> void:
	for frame in 4:
		await RenderingServer.frame_post_draw
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(get_viewport().get_texture().get_image().get_data())
	print("RESULT ", hashing.finish().hex_encode())
	get_tree().quit()
